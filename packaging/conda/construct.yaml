# The installer that holds the conda packages and all that they need, for constructor.

name: sounder
version: {{ environ["SOUNDER_VERSION"] }}
installer_filename: sounder-{{ environ["SOUNDER_VERSION"] }}-linux-64.sh
channels:
  - file://{{ environ["SOUNDER_CHANNEL"] }}
  - conda-forge
channels_remap:
  - src: file://{{ environ["SOUNDER_CHANNEL"] }}
    dest: file:///sounder
specs:
  - sounder
  - python-sounder
  - python
license_file: ../../LICENSE
default_prefix: $HOME/sounder
initialize_conda: false
register_envs: false
keep_pkgs: false
