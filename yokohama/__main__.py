from yokohama.cli import main

main()
