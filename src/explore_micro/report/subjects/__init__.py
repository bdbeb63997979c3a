"""What there is to say of each thing that can be reported on."""
