"""What `rests_on` means. It runs no kernel on loading, so a scene still loads without compiling."""
