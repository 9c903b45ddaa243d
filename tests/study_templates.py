"""A study that is built once, so that each test need only copy its file."""


def template(tmp_path_factory, build):
    """The file of the study that build(folder) gives. Copies share its datasets: change none."""
    folder = tmp_path_factory.mktemp("template")
    with build(folder) as study:
        return study.path
