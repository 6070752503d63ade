// The report's pictures. The browser's Python has no Pillow, so a canvas cuts them out.

/** A `data:` address for a `Cut` of diagnosing.py, or null if the browser cannot decode the photo. */
export async function crop(file, { corners: [left, top, right, bottom], side }) {
  const photo = await createImageBitmap(file).catch(() => null); // turned upright by its EXIF tag
  if (!photo) return null;
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  const [width, height] = [side / (right - left), side / (bottom - top)];
  pen.fillRect(0, 0, side, side); // black beyond the photo
  pen.drawImage(photo, -left * width, -top * height, width, height);
  photo.close();
  return canvas.toDataURL("image/jpeg", 0.8);
}
