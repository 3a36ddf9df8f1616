from stackroom.cli import main

main(prog_name="stackroom")
