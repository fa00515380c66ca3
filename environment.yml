# The same course from conda-forge. tests/test_project.py keeps this in step with pyproject.toml.
name: patrec
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18
  - contourpy>=1.3
  - fonttools>=4.54
  - ipywidgets>=8.1.5
  - jinja2>=3.1.4
  - jupyterlab>=4.3
  - lark>=1.2.2
  - latex2mathml>=3.77
  - lazy-loader>=0.4
  - markdown-it-py>=3.0
  - matplotlib-base>=3.9
  - mdit-py-plugins>=0.4.2
  - nbclient>=0.10
  - nbconvert-core>=7.17
  - nbformat>=5.10
  - nbval>=0.11
  - numpy>=2.0
  - openpyxl>=3.1.5
  - pandas>=2.2.3
  - pillow>=11.0
  - pytest>=8.3
  - pytest-xdist>=3.6
  - scikit-learn>=1.6
  - scipy>=1.15
  - sympy>=1.13
  - tqdm>=4.66
  - typer>=0.24
  - pip
  - pip:
      - playwright>=1.49
      - turbohtml>=1.16.5
      - ziamath>=0.12
      - --editable .
