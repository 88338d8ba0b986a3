"""What a table calls for, whatever the user goes on to choose."""
