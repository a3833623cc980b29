cpu_backend = declare_dependency()
