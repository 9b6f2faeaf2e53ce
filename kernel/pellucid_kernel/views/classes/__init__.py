"""Classes and other interfaces, their dictionaries, and the search for one."""
