import PolicyHost
