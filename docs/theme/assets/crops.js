// The report's pictures. The browser's Python has no Pillow, so a canvas cuts them out.

/** A `data:` address for a `Cut` of diagnosing.py. Null if the browser does not see the same photo. */
export async function crop(file, { size: [width, height], corners: [left, top, right, bottom], side }) {
  const photo = await createImageBitmap(file).catch(() => null); // turned upright by its EXIF tag
  if (photo?.width !== width || photo.height !== height) return null;
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, side, side); // black beyond the photo
  pen.scale(side / (right - left), side / (bottom - top));
  pen.drawImage(photo, -left, -top);
  photo.close();
  return canvas.toDataURL("image/jpeg", 0.8);
}
