name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      # The tests compare saved files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python packaging/run.py test
      - run: python packaging/run.py test -m slow

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Linux, since the build needs a glibc as new as its builder's.
          - os: ubuntu-22.04
            program: dist/hazop-annotator/hazop-annotator
          - os: windows-latest
            program: dist/hazop-annotator/hazop-annotator.exe
          - os: macos-latest
            program: dist/HAZOP Annotator.app/Contents/MacOS/hazop-annotator
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the system libraries that the build copies for Qt
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libegl1 libgl1 libxkbcommon-x11-0 libxcb-cursor0 \
            libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 fonts-dejavu-core
      - run: python -m pip install ".[freeze]"
      - run: python packaging/build.py
      - name: Run the frozen app's self-test
        env:
          PROGRAM: ${{ matrix.program }}
        run: '"$PROGRAM" self-test'
      # An artifact keeps neither links nor the right to execute, and an archive keeps both.
      - run: tar -czf "hazop-annotator-$RUNNER_OS.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: hazop-annotator-${{ runner.os }}
          path: hazop-annotator-*.tar.gz
