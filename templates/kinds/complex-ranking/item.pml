{% include "kinds/interface-screen/item.pml" %}
