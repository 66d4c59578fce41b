"""What one ontology entails of another: fragments against their source, and logical difference."""
