from sigapp.cli import main

main()
