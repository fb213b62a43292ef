site_name: gensim-semreg
site_description: Word vectors that know opposites, and a fast language model, for gensim
theme:
  name: readthedocs
  highlightjs: false
nav:
  - Overview: index.md
  - getting-started.md
  - from-word2vec.md
  - opposites.md
  - thesauri.md
  - vectors.md
  - language-model.md
  - patterns.md
  - command-line.md
  - recipes.md
  - reference.md
  - results.md
  - limits.md
validation:
  omitted_files: warn
  anchors: warn
  unrecognized_links: warn
markdown_extensions:
  - pymdownx.superfences
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            members_order: source
            inherited_members: true
            docstring_section_style: list
            filters:
              - "!^_"
              - "!^(to_arrays|from_archive|(un)?packed|similarities_.*|match_pairs|of)$"
              - "^__(contains|or)__$"
