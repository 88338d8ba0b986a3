"""Nearest neighbours, and the trees and graphs that are built from them."""
