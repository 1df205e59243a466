from navcore.cli import main

main()
