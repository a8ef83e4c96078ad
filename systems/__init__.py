"""The bundled systems: one file each, written on the public API as any plugin is."""
