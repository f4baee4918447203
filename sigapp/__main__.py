import multiprocessing

from sigapp.cli import main

if __name__ == "__main__":
    multiprocessing.freeze_support()  # in the desktop bundle, its helpers run this very program
    main()
