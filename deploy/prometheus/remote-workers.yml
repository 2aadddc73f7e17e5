# Workers on other machines. Prometheus sees a change without a restart.
- targets: [] # such as [10.0.0.7:9711, 10.0.0.8:9711]
