from agentlab.workshop.cli import main

main()
