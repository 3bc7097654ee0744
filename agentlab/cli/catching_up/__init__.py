"""After a restart, define again what the cells above had. labextension/ is the page's half."""
