// A flame graph is loaded only when it is asked for: there are dozens, and each measures its own width.
for (const set of document.querySelectorAll('details.flames:has(button)')) {
  const tabs = [...set.querySelectorAll('button')];
  const graphs = set.querySelectorAll('template');
  const viewer = set.querySelector('.viewer');
  const show = (chosen) => {
    tabs.forEach((tab, i) => tab.setAttribute('aria-pressed', i === chosen));
    viewer.replaceChildren(graphs[chosen].content.cloneNode(true));
  };
  tabs.forEach((tab, i) => tab.addEventListener('click', () => show(i)));
  const start = () => set.open && !viewer.firstChild && show(0);
  set.addEventListener('toggle', start);
  start();
}

for (const button of document.querySelectorAll('button.copy')) {
  const markdown = button.closest('.table').querySelector('.markdown');
  const label = button.textContent;
  button.addEventListener('blur', () => { button.textContent = label; });
  button.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(markdown.textContent);
      button.textContent = 'Copied';
    } catch { // a page served over plain HTTP has no clipboard
      markdown.hidden = false;
      getSelection().selectAllChildren(markdown);
      button.textContent = 'Selected below: copy it';
    }
  });
}

// Many editors take no SVG, so the saved SVG is also offered as a picture.
for (const button of document.querySelectorAll('button.png')) {
  const svg = button.parentElement.querySelector('a');
  button.addEventListener('click', async () => {
    const image = Object.assign(new Image(), { src: svg.href });
    await image.decode();
    const scale = 3;
    const canvas = Object.assign(document.createElement('canvas'), { width: scale * image.width, height: scale * image.height });
    canvas.getContext('2d').drawImage(image, 0, 0, canvas.width, canvas.height);
    Object.assign(document.createElement('a'), { href: canvas.toDataURL(), download: svg.download.replace(/svg$/, 'png') }).click();
  });
}

for (const link of document.querySelectorAll('nav a')) {
  link.addEventListener('click', () => document.querySelector(`${link.hash} > .fold`)?.setAttribute('open', ''));
}
