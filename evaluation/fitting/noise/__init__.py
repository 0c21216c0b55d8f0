"""People who differ in their level of noise, estimated by maximum likelihood."""
