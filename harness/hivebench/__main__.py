from hivebench.cli import main

main()
