name: Tests
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  checkout:
    name: Checkout on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      PYTHONUTF8: "1" # The tests read their own files as UTF-8.
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Build, and run the static checks
        run: python tests/run.py --no-pytest
      # The other browser tests measure text, and so need the fonts that .ci/run installs.
      - name: Test the package
        run: python tests/run.py --ignore tests/browser
      - name: Test the page
        run: python tests/run.py tests/browser/test_{workbench,same_answers,local_server}.py

  wheels:
    name: Build every wheel
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: python site/build/cross_build.py
      - run: PYTHONPATH=py .venv/bin/python tests/fingerprint.py > dist/fingerprint.txt
      - uses: actions/upload-artifact@v7
        with:
          name: wheels
          path: dist

  wheel:
    name: Wheel for ${{ matrix.tag }}
    needs: wheels
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, tag: manylinux_2_17_x86_64 }
          - { os: ubuntu-24.04-arm, tag: manylinux_2_17_aarch64 }
          - { os: macos-15-intel, tag: macosx_11_0_x86_64 }
          - { os: macos-latest, tag: macosx_11_0_arm64 }
          - { os: windows-latest, tag: win_amd64 }
          - { os: windows-11-arm, tag: win_arm64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v8
        with:
          name: wheels
          path: dist
      - run: python -m pip install dist/*-${{ matrix.tag }}*.whl
      - run: covey cluster site/samples/penguins.csv -o report.html
      - name: Compare the results with those of Linux
        run: python tests/fingerprint.py | tr -d '\r' | diff - dist/fingerprint.txt
