"""JupyterHub on one Linux machine, with an account for each learner. See docs/jupyterhub.md."""

import sys
from collections import deque
from pathlib import Path

from jupyterhub.spawner import Spawner
from jupyterhub.utils import random_port

PROGRAMS = Path(sys.executable).parent

c = get_config()  # noqa: F821

# A learner logs in with the password of a Unix account, which must be in this group.
c.JupyterHub.authenticator_class = "pam"
c.Authenticator.allow_all = False
c.PAMAuthenticator.allowed_groups = {"agentlab"}

# Passwords must not cross a network in the clear. Pass --ip together with a certificate.
c.JupyterHub.ip = "127.0.0.1"

# This runs as the learner, at home. The umask keeps their work from the other learners.
# The runtime folder holds the kernels' sockets, whose paths would be too long under some homes.
start = """
umask 077
"$0/agentlab" init my-agentlab
JUPYTER_RUNTIME_DIR=$(mktemp -d)
export JUPYTER_RUNTIME_DIR
exec "$0/jupyterhub-singleuser" "$@"
"""
c.Spawner.cmd = ["/bin/sh", "-ec", start, str(PROGRAMS)]
c.Spawner.default_url = "/lab/tree/my-agentlab"  # which opens the lesson where the learner was
# A whole class logs in at once, which can take longer than the default of 30 seconds.
c.Spawner.http_timeout = 300
c.JupyterHub.concurrent_spawn_limit = 300  # the default turns away all but 100

# A TCP port is chosen seconds before it is opened, so learners who start together can be given
# the same one. Kernels avoid that with Unix sockets, which other accounts cannot read either.
c.Spawner.args = ["--KernelManager.transport=ipc"]

recent_ports: deque[int] = deque(maxlen=1000)


def choose_port(spawner: Spawner) -> None:
    """A server does need a port. Skip those of servers that may still be starting."""
    port = random_port()
    while port in recent_ports:
        port = random_port()
    recent_ports.append(port)
    spawner.port = port


c.Spawner.pre_spawn_hook = choose_port
