from geom.cli import main

main()
