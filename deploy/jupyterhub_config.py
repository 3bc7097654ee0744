"""JupyterHub on one Linux machine, with an account for each learner. See docs/jupyterhub.md."""

import sys
from pathlib import Path

PROGRAMS = Path(sys.executable).parent

c = get_config()  # noqa: F821

# A learner logs in with the password of a Unix account, which must be in this group.
c.JupyterHub.authenticator_class = "pam"
c.Authenticator.allow_all = False
c.PAMAuthenticator.allowed_groups = {"agentlab"}

# Passwords must not cross a network in the clear. Pass --ip together with a certificate.
c.JupyterHub.ip = "127.0.0.1"

# This runs as the learner, at home. The umask keeps their work from the other learners.
start = 'umask 077 && "$0/agentlab" init my-agentlab && exec "$0/jupyterhub-singleuser" "$@"'
c.Spawner.cmd = ["/bin/sh", "-c", start, str(PROGRAMS)]
c.Spawner.default_url = "/lab/tree/my-agentlab/00_start_here.ipynb"
# A whole class logs in at once, which can take longer than the default of 30 seconds.
c.Spawner.http_timeout = 300
