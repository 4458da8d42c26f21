{# Nothing of the user's text may enter a script but the selections, which are safe. #}
# For PyMOL. Open the structure file, then run this with File > Run Script.
{{ item.pymol|select|join("\n") }}
hide everything
show cartoon
color gray80
color skyblue, interface
show sticks, interface and not name N+C+O
{% if item.pymol[1] %}
color orange, hot_spots
label hot_spots and name CA, resn + resi
{% endif %}
orient interface
deselect
