"""The two-phase method of Ruan, Hayashida, Maruyama and Akutsu (2014), for dimers and trimers."""
