from multiprocessing import freeze_support

from sigapp.cli import main

if __name__ == "__main__":
    freeze_support()  # in the desktop bundle, a batch's further processes start here too
    main()
