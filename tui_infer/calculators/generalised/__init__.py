"""The parts of `glm`, some of which `gee` shares."""
