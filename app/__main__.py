from ontocarve.cli.main import main

main()
