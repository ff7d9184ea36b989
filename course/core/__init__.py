"""What every solver builds on: arrays on either device, oracles, argument checks, and the driver."""
