"""Send faces to other programs: OSC, VMC and Lab Streaming Layer."""
