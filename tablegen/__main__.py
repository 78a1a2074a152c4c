from tablegen.cli.main import main

main()
