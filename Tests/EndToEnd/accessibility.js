// Lists what on the page falls short of the parts of WCAG 2.2 AA that a program can judge.
() => {
  const faults = [];
  const root = document.querySelector("dialog[open]") ?? document.body;
  const all = (selector) => [...root.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const fault = (what, element) => faults.push(`${what}: ${element.outerHTML.slice(0, 120)}`);

  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminance = (colour) => {
    const [red, green, blue] = channels(colour).map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? behind(element.parentElement) : colour;
  };
  const contrast = (element, colour, least, ground = element) => {
    const [dark, light] = [colour, behind(ground)].map(luminance).sort((a, b) => a - b);
    const ratio = (light + 0.05) / (dark + 0.05);
    if (!(ratio >= least)) fault(`contrast ${ratio.toFixed(2)}`, element);
  };

  for (const element of all("*")) {
    const style = getComputedStyle(element);
    if ([...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim())) {
      contrast(element, element instanceof SVGElement ? style.fill : style.color, 4.5);
    }
    if (element.matches("rect")) contrast(element, style.fill, 3);
    if (element.matches("input:not([type=checkbox]), select")) {
      contrast(element, style.borderTopColor, 3, element.parentElement);
      contrast(element, getComputedStyle(element, "::placeholder").color, 4.5);
    }
  }
  for (const control of all("a, button, input, select, summary")) {
    const name = control.ariaLabel ?? (control.labels?.[0] ?? control).textContent;
    if (!name.trim()) fault("no name", control);
    if (control.tabIndex !== 0) fault("out of the tab order", control);
    const { width, height } = control.getBoundingClientRect();
    if (!control.matches("a") && Math.min(width, height) < 24) fault("small target", control);
  }
  for (const picture of all("svg:not([aria-hidden]), img:not([alt])")) {
    if (!picture.ariaLabel) fault("no text alternative", picture);
  }
  for (const cell of all("th")) if (!cell.scope || !cell.textContent) fault("bare header", cell);
  for (const box of all(".card, dialog").concat(root.matches("dialog") ? root : [])) {
    if (box.scrollWidth > box.clientWidth) fault("overflows", box);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  for (const tag of ["h1", "main"]) {
    if (document.querySelectorAll(tag).length !== 1) faults.push(`not one ${tag}`);
  }
  return faults;
}
