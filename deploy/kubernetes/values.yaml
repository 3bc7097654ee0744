# Values for the Zero to JupyterHub chart. Fill in each CHANGE-ME. See docs/jupyterhub.md.
hub:
  config:
    JupyterHub:
      # The chart's default lets anyone in, with any password.
      authenticator_class: github
    GitHubOAuthenticator:
      client_id: CHANGE-ME
      client_secret: CHANGE-ME
      oauth_callback_url: https://CHANGE-ME/hub/oauth_callback
      allow_all: false
      allow_existing_users: false # so that taking a name off the list locks it out
      allowed_users: [] # the learners' GitHub names

proxy:
  https:
    enabled: true
    hosts: [CHANGE-ME]
    letsencrypt:
      contactEmail: CHANGE-ME

singleuser:
  image:
    name: CHANGE-ME # built from the Dockerfile beside this file
    tag: CHANGE-ME
  # A volume hides whatever the image has at home, so the course is copied at each start.
  cmd: [sh, -c, 'agentlab init my-agentlab && exec jupyterhub-singleuser "$@"', sh]
  defaultUrl: /lab/tree/my-agentlab/00_start_here.ipynb
  memory:
    guarantee: 600M
    limit: 2G
  storage:
    capacity: 1Gi
