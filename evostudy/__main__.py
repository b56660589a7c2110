from evostudy.app.cli import main

main()
