// Opens the folded listing that a link points into, in browsers that do not do so themselves.
"use strict";

function unfold() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  const listing = target?.closest("details");
  if (listing && !listing.open) {
    listing.open = true;
    target.scrollIntoView();
  }
}

addEventListener("hashchange", unfold);
unfold();
