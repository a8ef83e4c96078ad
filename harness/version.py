"""The version, apart from the package metadata so that an exported scoring program knows it too."""

VERSION = "0.1.0"
