from skillguard.files.revision import Revision
from skillguard.files.worktree import WorkTree


def test_the_run_bit_is_the_one_that_git_stores(repo):
    root = str(repo.path)
    repo.write("a.sh", "true\n")
    repo.write("b.sh", "true\n").chmod(0o755)
    repo.commit()
    (repo.path / "a.sh").chmod(0o755)
    assert [Revision(root, "HEAD").is_executable(p) for p in ("a.sh", "b.sh")] == [False, True]
    assert WorkTree(root).is_executable("a.sh")
    repo.git("config", "core.fileMode", "false")
    assert not WorkTree(root).is_executable("a.sh")


def test_ignored_files_are_those_of_the_folders_asked_for(repo):
    repo.write(".gitignore", "build/\n*.log\n")
    for path in ("a/keep.md", "a/build/x.py", "a/run.log", "b/keep.md", "b/run.log"):
        repo.write(path, "text")
    assert WorkTree(str(repo.path)).ignored(["a"]) == ["a/build/", "a/run.log"]
