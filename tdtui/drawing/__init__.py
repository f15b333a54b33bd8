"""Numbers to cells: colours, charts and pictures. The live screen and the command line both draw with this."""
