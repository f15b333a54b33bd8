"""A class that joins with ssh. It is four kinds of process, so that none can hold up another:

- the lecturer's (`room`, `hosting`, `sending`) publishes frames of its run, and never touches the network;
- the server (`server`, `door`, `seat`) speaks SSH, and passes each student the latest frame;
- the `nursery` has the app loaded, and forks it for each student;
- each student's (`student`, `following`, `receiving`) is the usual app, on a pseudo-terminal of its own.

Each ends when the pipe from the one above it closes, so nothing outlives the lecturer's, however that dies.
"""
