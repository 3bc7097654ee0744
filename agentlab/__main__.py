from agentlab.cli.main import main

main()
