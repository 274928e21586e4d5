from tui_infer.cli import main

main()
