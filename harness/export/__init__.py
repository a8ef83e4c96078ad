"""What leaves the organiser's hands: the participants' kit, and bundles for hosting platforms."""
