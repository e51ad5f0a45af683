# The lacuna command.
